"""The lambda notation, whose own name Python reserves."""
