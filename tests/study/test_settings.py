import pytest
from runs import settings

from vimpci.errors import InputError
from vimpci.study.jobs.design import cells


def test_the_command_line_overrides_the_scale_which_overrides_the_file():
    found = settings(scale="quick", replicates={"ours": "7"}, rate=0.3)
    assert (found["replicates"]["ours"], found["replicates"]["paper"]) == (7, 2)
    assert found["rate"] == [0.3]
    assert found["simulation"]["sizes"] == [100, 250, 500]


@pytest.mark.parametrize("scale", ["full", "release", "published", "quick", "tiny"])
def test_every_scale_is_valid(scale):
    assert cells(settings(scale=scale))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"scale": "quik"}, "Did you mean 'quick'"),
        ({"replicate": 5}, "Did you mean 'replicates'"),
        ({"replicates": 5}, "replicates is wrong"),
        ({"forest": {"ntree": 5}}, "in forest: 'ntree'. Did you mean 'n_trees'"),
        ({"simulation": {"rates": [30]}}, "30 is greater than the maximum"),
        ({"simulation": {"functions": ["f0"]}}, "Unknown function 'f0'"),
        ({"simulation": {"mechanisms": ["MAR"]}}, "Unknown mechanism"),
        ({"methods": {"mice": {"imputer": "mouse"}}}, "Unknown imputer"),
        ({"methods": {"complete": {"sets": 5}}}, "sets must be 1"),
        ({"variances": {"Jackknife": {"n_subsample": 5}}}, "Did you mean 'n_subsamples'"),
        ({"imputers": {"mice": {"zzz": 5}}}, "Unknown option of mice"),
        ({"extensions": {"scenarios": {"groups": {"groups": [[1, 2], [2, 3]]}}}}, "two groups"),
        ({"reading": "y_deleted"}, "'y_deleted' is not one of"),
        ({"readings": {"seed": 5}, "seed": 5}, "must differ from seed"),
        ({"scenario": "binry"}, "Did you mean 'binary'"),
        ({"method": "bart"}, "Unknown method"),
        ({"dataset": "iris"}, "'iris' is not one of"),
        ({"rate": 0.2}, r"no condition with rate=0.2 in"),
        ({"rate": [0.1, 0.2]}, r"no condition with rate=0.2 in"),
        ({"function": ["f1", "f99"]}, r"no condition with function=f99 in"),
    ],
)
def test_a_wrong_setting_is_named_in_one_line(overrides, message):
    with pytest.raises(InputError, match=message) as refusal:
        cells(settings(**overrides))
    assert "\n" not in str(refusal.value)
