"""Games that were played elsewhere: each source is read into a `SourceGame`, which is then played again."""
