"""RDF: from files to numbered statements (`reading`), and from those to facts (`graph`)."""
