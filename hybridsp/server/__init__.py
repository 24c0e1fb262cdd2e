"""`hybridsp serve`: the HTTP interface and the page. It needs the `server` extra."""
