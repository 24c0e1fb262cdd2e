"""The Prolog queries of GeoQuery."""
