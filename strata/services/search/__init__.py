"""Which entries a text is about: by keywords always, and by meaning too when a model is switched on."""
