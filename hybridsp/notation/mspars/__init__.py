"""The lambda forms of MSParS."""
