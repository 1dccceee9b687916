"""The lecture on neural networks."""

import numpy as np
from lecturing import END, Lecture

import workbench as wb
from workbench.project.examples import Example


def day_of_heat():
    random = np.random.default_rng(3)
    hour = random.uniform(0, 24, 150).round(1)
    heat = 19 + 7 * np.exp(-(((hour - 15) / 4) ** 2)) - 3 * np.exp(-(((hour - 5) / 3) ** 2))
    return wb.Table({"Hour": hour, "Heat (°C)": (heat + random.normal(0, 0.4, 150)).round(1)})


def build():
    talk = Lecture()
    talk.words(
        "From nerve cell to neuron",
        "A nerve cell gathers signals through its dendrites. Each synapse strengthens or weakens one. "
        "When their sum is large enough, the cell fires along its axon.",
        "An artificial neuron keeps just that: inputs, weights, a sum and a threshold.",
        "It learns as a synapse does, by changing its weights.",
    )
    neuron = talk.borrow("logic-gates#One neuron")
    gates = talk[neuron].source
    talk.scene(
        "One neuron", "Weigh, add, compare with the threshold. This one fires if A or B does.", neuron, steps=(0, 7)
    )
    talk.scene(
        "Gates",
        "The same weights with a higher threshold make AND. One negative weight would make NOT.",
        talk.analyse("neuron", gates, "AND gate", columns=["A", "B"], gate="and").id,
    )
    talk.scene(
        "Activations",
        "A step says yes or no. A smooth curve says how much, and has a slope that learning can follow.",
        talk.analyse(
            "neuron",
            gates,
            "Smooth neuron",
            columns=["A", "B"],
            gate="own",
            weights=[4, 4],
            threshold=2,
            activation="logistic",
        ).id,
    )
    for title, caption, item, last in (
        (
            "Hebb’s rule",
            "A weight grows when its input and the output agree. Errors play no part.",
            "Hebbian rule",
            END,
        ),
        (
            "The perceptron rule",
            "It moves its line only when it is wrong, and stops once it never is.",
            "Perceptron: AND",
            END,
        ),
        ("The delta rule", "Every row moves the weights, in proportion to its error.", "Delta rule", 5),
        ("Reinforcement", "It is told only “right” or “wrong”, so it must try things by chance.", "Reinforcement", 4),
        (
            "Competition",
            "With no teacher at all, the nearest unit takes the row and moves towards it.",
            "Winner takes all",
            5,
        ),
    ):
        talk.scene(title, caption, f"logic-gates#{item}", steps=(0, last))
    talk.scene(
        "What one neuron cannot do",
        "XOR is true when exactly one input is. Can any straight line part its corners?",
        "logic-gates#Perceptron: XOR",
        steps=(0, 0),
        play=True,
    )
    talk.scene(
        "Feed-forward networks",
        "Signals run one way, through hidden layers, and many straight cuts add up to any border.",
        "spirals#Telling them apart",
        steps=(0, 0),
        play=True,
    )
    talk.scene(
        "Recurrent networks",
        "Here outputs feed back as inputs. The network has a state, which runs downhill until it rests on a memory.",
        "logic-gates#Hopfield memory",
        steps=(0, END),
    )
    talk.scene(
        "Forecasting pollution",
        "Tomorrow’s ozone from today’s weather, tested on later days that it never saw. Simulated.",
        "ozone#Next-day ozone",
    )
    talk.annotate(day := talk.add("A summer day", day_of_heat()).id, "Simulated.")
    talk.scene(
        "Approximating a curve",
        "Each hidden unit adds one bump, until their sum follows the day’s heat. Simulated.",
        talk.analyse("rbf", day, "The shape of the day", target="Heat (°C)", units=6).id,
        steps=(0, END),
    )
    talk.scene(
        "Classifying the weather",
        "Storm or no storm? A network meets simpler models on the same unseen mornings. Simulated.",
        "storms#Which model warns best",
        hide=True,
    )
    talk.words(
        "To take away",
        "One neuron draws a line. Hidden layers bend it. Feedback gives a memory.",
        "The rules differ in what the teacher says: the answer, only right or wrong, or nothing.",
        "Judge any network on rows that it has not seen.",
    )
    return talk


EXAMPLES = {Example("lecture-neural", "Neural networks", "From one neuron to storm warnings.", "lectures"): build}
