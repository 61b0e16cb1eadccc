"""Putting a document before a rule set."""

from scope_rules.fields import subject_of


def decision_of(rules, document, metadata, context):
    return rules.judge(subject_of(document, metadata, context))
