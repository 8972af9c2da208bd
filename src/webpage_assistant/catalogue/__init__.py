"""Every sentence that a user or a model is told. Code chooses one by its name, and never reads it."""
