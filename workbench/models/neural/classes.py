"""The colours of classes, which all the networks share."""


def class_colour(position: int) -> int:
    """By its place in the order of labels. A lone neuron fires for the second, which so has the positive colour."""
    return 1 - position if position < 2 else position
