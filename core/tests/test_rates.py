from types import SimpleNamespace

import pytest

from leafwise_core.config import Config
from leafwise_core.rates import RateLimitedError, RateLimits


def limits(own, total, auth="accounts"):
    clock = SimpleNamespace(now=12345.678)
    config = Config(auth=auth, user_requests_per_minute=own, total_requests_per_minute=total)
    return RateLimits(config, lambda: clock.now), clock


def refusal(rates, user_id):
    with pytest.raises(RateLimitedError) as refused:
        rates.count(user_id)
    return refused.value.code, refused.value.retry_after


def test_a_user_gets_a_minutes_worth_at_once_and_then_a_steady_share():
    rates, clock = limits(own=7, total=0)
    for _ in range(7):
        rates.count(1)

    assert refusal(rates, 1) == ("rate_limited", 9)
    rates.count(2)
    clock.now += 9
    rates.count(1)
    assert refusal(rates, 1) == ("rate_limited", 9)


def test_all_users_share_the_total_and_refused_requests_take_none_of_it():
    rates, _ = limits(own=1, total=2)
    rates.count(1)
    assert [refusal(rates, 1) for _ in range(3)] == [("rate_limited", 60)] * 3
    rates.count(2)
    assert refusal(rates, 3) == ("server_busy", 30)


def test_without_accounts_nothing_is_limited():
    rates, _ = limits(own=1, total=1, auth="none")
    for _ in range(3):
        rates.count(1)
