"""Near-fault ground motion: scenario → random parameters → accelerogram → peak displacement of an oscillator.

The ground moves in centimetres and seconds, the oscillator in metres.
"""
