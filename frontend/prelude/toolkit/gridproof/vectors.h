// The toolkit has declared the vector types.
