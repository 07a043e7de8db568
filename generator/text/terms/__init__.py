"""From the stream of tokens to terms: words and phrases, their counts, and their merit as names."""
