"""The library as an OpenAI-compatible server, where a model is a collection or a document."""
