"""A model-written grammar that builds an everyday graph together with its sentence.

The open corpora hold few dates, prices and journeys, and in them the words of a sentence nearly
always give its roles away. Here any noun can fill any role of its kind and a negation can sit
anywhere, so a model has to read the edges. The sentences are grammatical but seldom sensible.
"""
