"""The author's own steps and pins. Each is bound to documents, and follows them through later builds."""
