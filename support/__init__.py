"""What any program needs: errors, files, limits, TOML, drawing and markup."""
