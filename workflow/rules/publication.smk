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
        "{PYTHON} -m vimpci.study publish {TABLES_FOLDER:q} {PUBLISHED:q} {input.beside:q}"


# As in the jobs that made the records.
ONE_THREAD = "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1"
ELSEWHERE = os.path.expanduser(SETTINGS["amend_from"])


rule amend:
    """Replace the committed rows of the parts of one run, and keep the others."""
    input:
        [] if ELSEWHERE else [*TABLES.values(), PROVENANCE],
    params:
        tables=ELSEWHERE or str(TABLES_FOLDER),
        settings=lambda wildcards: json.dumps(SETTINGS),
    threads: 4
    localrule: True
    shell:
        "{ONE_THREAD} {PYTHON} -m vimpci.study amend {params.tables:q} {PUBLISHED:q}"
        " --settings {params.settings:q} --threads {threads}"


rule verify:
    """Recompute a sample of the committed replicates, and fail if they differ."""
    threads: 4
    resources:
        mem_mb=1000,
        runtime=15,
    shell:
        "{ONE_THREAD} {PYTHON} -m vimpci.study verify {PUBLISHED:q}/tables --threads {threads}"
