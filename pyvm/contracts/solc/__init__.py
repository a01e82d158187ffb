"""solc's Standard JSON: what the page's compiler is asked, and what is taken from its answer."""
