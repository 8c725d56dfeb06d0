import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from runs import Run

from vimpci.errors import InputError
from vimpci.forest.settings import ForestSettings
from vimpci.inference.estimates import Resampled
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL
from vimpci.study import models
from vimpci.study.amend import amend
from vimpci.study.files import checksum
from vimpci.study.publish import read_provenance
from vimpci.study.verify import verify


@pytest.fixture
def tables(published, tmp_path):
    return shutil.copytree(published / "tables", tmp_path / "tables")


def change_provenance(tables, **changes):
    path = tables / "provenance.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def elsewhere(tables, monkeypatch):
    """Another platform at its worst: the same data and holes, but every tree and draw differs."""
    change_provenance(tables, computers=["another"])
    child = Seed.child

    def diverging(seed, *identity):
        return child(seed, *identity, *{"impute", "importance"} & set(identity))

    monkeypatch.setattr(Seed, "child", diverging)
    return tables


def test_publish_copies_the_tables_the_article_and_the_headline(finished, published):
    assert {
        name: (published / "tables" / name).read_bytes() for name in finished.tables()
    } == finished.tables()
    assert checksum(published / "paper.pdf") == checksum(finished.results / "paper.pdf")
    assert (published / "headline.png").is_file()


def test_a_peer_redraws_and_verifies_from_the_published_tables_alone(finished, published, tmp_path):
    config = ["scale=published", f"published_dir={published}"]
    output = Run(tmp_path).snakemake("figure1", "verify", cores=2, config=config)
    assert "of 11 methods on 5 functions and data sets equal their records" in output
    redrawn = tmp_path / "results/published/figures/figure1.png"
    assert checksum(redrawn) == checksum(finished.results / "figures/figure1.png")


@pytest.mark.parametrize("parts", [["simulation", "benchmark"], ["extensions"]])
def test_amending_some_parts_gives_the_tables_of_a_whole_run(finished, run, tables, parts):
    before = read_provenance(tables)
    cells = pd.read_csv(tables / "cells.csv")
    outdated = (cells["scenario"] == "paper") == ("simulation" in parts)
    cells.loc[outdated & (cells["method"] == "mice_rubin"), "coverage"] = -1
    cells.to_csv(tables / "cells.csv", index=False)
    change_provenance(tables, checksums={}, commit="earlier")

    run.snakemake("amend", config=[f"published_dir={tables.parent}", f"parts={parts}"])
    whole = finished.tables()
    assert {name: (tables / name).read_bytes() for name in whole} == whole
    after = read_provenance(tables)
    for key in ("settings", "replicates", "checksums"):
        assert after[key] == before[key]
    assert after["core_hours"] == pytest.approx(before["core_hours"], abs=0.003)
    kept = set(before["settings"]["parts"]) - set(parts)
    assert {part: origin["commit"] for part, origin in after["kept"].items()} == dict.fromkeys(
        kept, "earlier"
    )


@pytest.mark.parametrize(
    ("change", "fault"),
    [({"seed": 1, "size": [100]}, "for seed, size"), ({"parts": ["ours"]}, "needs the part")],
)
def test_amending_refuses_a_run_that_does_not_fit(published, tables, tmp_path, change, fault):
    change_provenance(tables, settings=read_provenance(tables)["settings"] | change)
    target = shutil.copytree(published, tmp_path / "target")
    with pytest.raises(InputError, match=fault):
        amend(tables, target)
    assert read_provenance(target / "tables") == read_provenance(published / "tables")


def test_verify_fails_on_a_changed_model(elsewhere, monkeypatch):
    monkeypatch.setattr(models, "f1", replace(models.f1, noise_sd=1.01))
    with pytest.raises(InputError, match=r"function f1.*other data"):
        verify(elsewhere, SERIAL)


def test_verify_fails_on_a_changed_kernel(tables, monkeypatch):
    rules = ForestSettings.rules
    monkeypatch.setattr(ForestSettings, "rules", lambda *args: rules(*args)._replace(min_split=11))
    with pytest.raises(InputError, match="differs from its record"):
        verify(tables, SERIAL)


def test_verify_fails_on_a_changed_record_even_if_its_checksum_is_renewed(tables):
    records = pd.read_parquet(tables / "records.parquet")
    records.loc[records["upper"].idxmax(), "upper"] *= 1.000001
    records.to_parquet(tables / "records.parquet")
    with pytest.raises(InputError, match=r"records\.parquet has changed"):
        verify(tables, SERIAL)
    change_provenance(tables, checksums={})
    with pytest.raises(InputError, match="differs from its record; 1 of"):
        verify(tables, SERIAL)


def test_another_platform_needs_only_agreement(elsewhere):
    assert "within Monte Carlo error" in verify(elsewhere, SERIAL)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda found: {"variance": 1.1 * found.variance}, "lengths of .* differ"),
        (lambda found: {"importance": found.importance[:, ::-1]}, "importances of"),
    ],
    ids=["wider intervals", "features mixed up"],
)
def test_another_platform_still_notices(tables, monkeypatch, change, fault):
    change_provenance(tables, computers=["another"])
    summary = Resampled.summary

    def changed(resampled, pairs):
        found = summary(resampled, pairs)
        return found._replace(**change(found))

    monkeypatch.setattr(Resampled, "summary", changed)
    with pytest.raises(InputError, match=fault):
        verify(tables, SERIAL)
