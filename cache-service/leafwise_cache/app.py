from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from leafwise_cache.memory import MemoryCache
from leafwise_cache.redis_cache import RedisCache
from leafwise_core.config import Config
from leafwise_core.rpc import ServiceApp
from leafwise_core.services.cache import CacheService


def create_app(config: Config) -> ServiceApp[CacheService]:
    if config.redis_url is None:
        return ServiceApp("cache", CacheService, MemoryCache(), config)
    cache = RedisCache(config.redis_url)

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        async with aclosing(cache):
            yield

    return ServiceApp("cache", CacheService, cache, config, lifespan)
