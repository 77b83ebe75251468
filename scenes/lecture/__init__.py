"""Whole lectures: a file of clips and cards, each cached, joined on one timeline."""
