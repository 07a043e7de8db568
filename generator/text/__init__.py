"""Documents to terms: tokenizers, the vocabulary and its weights."""
