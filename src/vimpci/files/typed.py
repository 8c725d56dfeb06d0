"""Files that know their columns' types: Arrow's, and those of statistics packages."""

import io
import os
import re
from collections import Counter
from pathlib import Path
from statistics import median_low

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyreadstat

from vimpci.files.formats import unreadable
from vimpci.tables.cells import as_text
from vimpci.tables.labels import Label
from vimpci.tables.limits import check_size

_ARROW = {"Parquet": ds.ParquetFileFormat, "Feather": ds.IpcFileFormat}
_PACKAGES = {"SPSS": "sav", "Stata": "dta", "SAS": "sas7bdat", "SAS transport": "xport"}
_FAULTS = pa.ArrowException, OSError, UnicodeError, pyreadstat.ReadstatError, ArithmeticError
TYPED_FORMATS = _ARROW.keys() | _PACKAGES.keys()
_NO_ANSWER = re.compile(
    r"(?i)refus(ed|al)|(n.?t|not) know|unknown|missing|inapplicable|^(dk|n/?a|niu|iap)$"
    r"|\bno (answer|response)|\bnot (appl|asked|answered|stated|ascertained)"
)


def read_typed(raw: bytes, form: str, path: str | os.PathLike) -> tuple[pd.DataFrame, dict]:
    """The table, with labels in place of codes and NaN for declared missing codes; its `Label`s."""
    try:
        return (_from_arrow(raw, form), {}) if form in _ARROW else _from_package(raw, form, path)
    except _FAULTS as error:
        raise unreadable(form, error) from None


def _from_arrow(raw: bytes, form: str) -> pd.DataFrame:
    file = _ARROW[form]().make_fragment(pa.py_buffer(raw))
    check_size(file.count_rows(), len(file.physical_schema))
    frame = file.to_table().to_pandas()
    return frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame


def _from_package(raw: bytes, form: str, path: str | os.PathLike) -> tuple[pd.DataFrame, dict]:
    read = getattr(pyreadstat, f"read_{_PACKAGES[form]}")
    _, about = read(io.BytesIO(raw), metadataonly=True)
    check_size(about.number_rows or len(raw) // 8 // about.number_columns, about.number_columns)
    frame, about = read(io.BytesIO(raw))
    clocks = [name for name in frame if pd.api.types.infer_dtype(frame[name]) == "time"]
    if clocks and form != "Stata":  # as times of day, durations have lost their days
        seconds, _ = read(io.BytesIO(raw), usecols=clocks, disable_datetime_conversion=True)
        frame[clocks] = seconds[clocks].apply(pd.to_timedelta, unit="s")
    labels, found, path = about.value_labels, {}, Path(path)
    if form == "SAS":  # which keeps its value labels in a file of their own
        catalogs = (path.expanduser().with_name(f"{n}.sas7bcat") for n in (path.stem, "formats"))
        if catalog := next(filter(Path.exists, catalogs), None):
            labels = pyreadstat.read_sas7bcat(catalog)[1].value_labels
    for name, label_set in about.variable_to_label.items():
        ordered = about.variable_measure.get(name) == "ordinal"
        frame[name], found[name] = _labelled(frame[name], labels.get(label_set, {}), ordered)
    return frame, found


def _labelled(codes: pd.Series, labels: dict, ordered: bool) -> tuple[pd.Series, list[Label]]:
    used = sorted(set(codes.dropna()) - {""})
    words, uses = {c: labels[c] for c in used if c in labels}, Counter(labels.values())
    words = {c: word if uses[word] == 1 else f"{word} {as_text(c)}" for c, word in words.items()}
    apart, shown = {c for c, word in words.items() if _NO_ANSWER.search(word)}, words
    if not (bare := [code for code in used if code not in labels]):
        apart |= _off_the_scale(sorted(filter(pd.api.types.is_number, labels)))
        codes = codes.map(words).astype(pd.CategoricalDtype(list(words.values()), ordered))
    elif pd.api.types.is_number(bare[0]):
        # The ends of a scale stay numbers; 9 = "Refused" beside 1 to 5 is a word among them.
        apart |= {code for code in words if not bare[0] - 1 <= code <= bare[-1] + 1}
        shown = {code: words[code] for code in apart}
    if bare and shown:
        codes = codes.astype(object).map(lambda code: shown.get(code, code))
    spelt = {c: map(as_text, (c, word, shown.get(c, c))) for c, word in words.items()}
    return codes, [Label._make([*texts, c in apart]) for c, texts in spelt.items()]


def _off_the_scale(codes: list[float]) -> set[float]:
    """The codes outside the first run of even steps that reaches zero or above."""
    steps = np.diff(codes)
    runs = np.split(codes, 1 + np.flatnonzero(steps >= 2 * median_low(steps.tolist() or [1])))
    return set(codes) - set(next((run for run in runs if len(run) > 1 and run[-1] >= 0), codes))
