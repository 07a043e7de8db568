"""The search index. The viewer's `data/words.ts` reads it."""
