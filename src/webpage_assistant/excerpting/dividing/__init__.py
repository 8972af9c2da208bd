"""Divides a page into passages, and puts chosen ones together again."""
