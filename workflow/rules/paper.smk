"""The article, the last node of the graph."""

SOURCE = ROOT / "paper"


rule paper:
    """Judge the original's claims and our targets, and typeset the article."""
    input:
        tables=TABLES.values(),
        provenance=PROVENANCE,
        figures=rules.figures.input,
        source=[path for kind in ("typ", "bib", "toml") for path in sorted(SOURCE.glob(f"*.{kind}"))],
        readings=ROOT / "docs/readings.md",
    output:
        pdf=report(RESULTS / "paper.pdf", caption="../report/paper.rst", category="Article"),
        claims=report(RESULTS / "article/claims.csv", caption="../report/claims.rst", category="Article"),
        targets=report(RESULTS / "article/targets.csv", caption="../report/targets.rst", category="Article"),
    log:
        LOGS / "paper.log",
    params:
        digest=code_digest("vimpci.study.article.command"),
    resources:
        mem_mb=1000,
        runtime=5,
    shell:
        "{PYTHON} -m vimpci.study article --tables {TABLES_FOLDER:q} --figures {RESULTS:q}/figures"
        " --source {SOURCE:q} --readings {input.readings:q} --output {RESULTS:q} 2>&1 | tee {log:q}"
