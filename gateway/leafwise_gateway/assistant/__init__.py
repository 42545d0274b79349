"""The chat box that an owner puts on a site. Its visitors are strangers, and reach that one site only."""
