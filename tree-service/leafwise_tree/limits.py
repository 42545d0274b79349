"""The settings, as the builder takes them. Apart from it, since a worker should not have to import pydantic."""

from leafwise_core.schemas.settings import TreeSettings
from leafwise_tree.splitting import Limits


def limits_of(settings: TreeSettings) -> Limits:
    return Limits(settings.max_page_num_each_node, settings.max_token_num_each_node, settings.max_tree_depth)
