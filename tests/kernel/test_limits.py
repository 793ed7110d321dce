"""A certificate that asks for too much is refused, and the reason names a limit."""

import pytest

from exactretarget.kernel import limits
from exactretarget.kernel.check import check
from exactretarget.kernel.limits import Refused, TooLarge
from tests.kernel.costly import FORESEEN, NEVER, QUANTILIZER, apart, written
from tests.kernel.documents import certificate, count


@pytest.mark.parametrize("name", FORESEEN)
def test_refuses_past_a_limit(name):
    with pytest.raises(Refused, match="past the limit"):
        check(written(FORESEEN[name]()))


def test_the_pieces_share_one_allowance(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TOTAL_WORK", 10_000)
    one, eight = (written(certificate(5, *[count(range(5))] * n, options=apart(5))) for n in (1, 8))
    with pytest.raises(Refused, match="another upper bound"):
        check(one)
    with pytest.raises(TooLarge, match="whole certificate"):
        check(eight)


def test_a_proof_is_read_before_the_tree_is_built():
    malformed = {**NEVER, "proof": {"forms": [], "steps": [["guess", None]]}}
    with pytest.raises(Refused, match='found "guess"'):
        check(written(certificate(12, malformed, rule=QUANTILIZER)))
