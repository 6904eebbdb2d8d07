"""Figures with sliders: ``interact``, ``Slider`` and ``Panel``."""
