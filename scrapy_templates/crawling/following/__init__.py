"""Turns clues into requests: next pages, other links, and the detail pages of list records."""
