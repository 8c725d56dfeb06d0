"""Between a finished run and the copy of it that is committed."""


rule publish:
    """Replace the committed tables, article and headline figure with those of this scale."""
    input:
        tables=[*TABLES.values(), PROVENANCE],
        beside=[
            RESULTS / "paper.pdf",
            RESULTS / "figures/headline.png",
            RESULTS / "article/claims.csv",
            RESULTS / "article/targets.csv",
        ],
    localrule: True
    shell:
        "{PYTHON} -m vimpci.study.publish {TABLES_FOLDER:q} {PUBLISHED:q} {input.beside:q}"


rule amend:
    """Replace the committed rows of the parts that this run computes, and keep the others."""
    input:
        *TABLES.values(),
        PROVENANCE,
    localrule: True
    shell:
        "{PYTHON} -m vimpci.study.amend {TABLES_FOLDER:q} {PUBLISHED:q}"


rule verify:
    """Recompute a sample of the committed replicates, and fail if they differ."""
    threads: 4
    resources:
        mem_mb=1000,
        runtime=15,
    shell:
        "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1"  # as in the jobs that made the records
        " {PYTHON} -m vimpci.study.verify {PUBLISHED:q}/tables --threads {threads}"
