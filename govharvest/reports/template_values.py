"""The JSON keys of templates, and of what a draft would do."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from engine.plain import to_plain

if TYPE_CHECKING:
    from engine.metadata.templates import Template
    from engine.metadata.templates.making.proposing import Proposal
    from govharvest.pipeline.templating.effects import Effect, Effects

Json = dict[str, Any]


def listed(template: "Template") -> Json:
    origin = "shipped" if template.shipped else "workspace"
    return {"template": template.id, "origin": origin, "enabled": template.enabled, "about": template.about}


def proposed(proposal: "Proposal") -> Json:
    return {"text": proposal.text, "notes": list(proposal.notes)}


def tried(effects: "Effects") -> Json:
    concerned = [each for each in effects.accepted if each.changes or each.taken_from]
    return {
        "sample": effects.sample and _effect(effects.sample),
        "similar": list(map(_effect, effects.similar)),
        "others": list(map(_effect, effects.others)),
        "accepted": list(map(_effect, sorted(concerned, key=lambda each: not each.spoils))),
        "accepted_tried": len(effects.accepted),
        "spoiled": len(effects.spoiled),
    }


def _effect(effect: "Effect") -> Json:
    result, before, after = effect.outcome.tried, effect.outcome.before, effect.outcome.after
    return {
        "id": effect.publication,
        "head": effect.url,
        "title": after and after.title,
        "fits": result.fits,
        "failure": result.failure,
        "values": to_plain(result.values),
        "rules": [asdict(rule) for rule in result.rules],
        "changes": to_plain(effect.changes),
        "trusted_before": before and before.trusted,
        "trusted_after": after and after.trusted,
        "taken_from": effect.taken_from,
    }
