import pytest
from bench.traps import missed_clauses


@pytest.mark.parametrize("reworded", [False, True])
async def test_every_clause_that_a_trap_needs_is_in_the_evidence_even_on_a_small_budget(tmp_path, reworded):
    _, missed = await missed_clauses(tmp_path, 20, reworded, max_tokens=2500)
    assert missed == [[]] * 6
