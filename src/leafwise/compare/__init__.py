"""Classic RAG, as a baseline to measure Leafwise against. Nothing on the product's own path imports this."""
