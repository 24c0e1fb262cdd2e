"""Turn a question into a logical form and run it on your own knowledge base."""
