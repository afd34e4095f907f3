"""The problems that are reduced, and their normal forms."""
