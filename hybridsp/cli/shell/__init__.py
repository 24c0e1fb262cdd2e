"""`hybridsp shell`: a conversation with one loaded model."""
