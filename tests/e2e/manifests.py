"""Reads the files in docker/."""

import yaml

from processes import REPOSITORY

DOCKER = REPOSITORY / "docker"


def kustomization(folder):
    return yaml.safe_load((DOCKER / folder / "kustomization.yaml").read_text())


def objects_in(folder):
    """By kind and name, as they are written."""
    return {
        (each["kind"], each["metadata"]["name"]): each
        for name in kustomization(folder)["resources"]
        for each in yaml.safe_load_all((DOCKER / folder / name).read_text())
    }


def pod_of(workload):
    """Its pod's template, or None for an object that makes no pods."""
    template = workload.get("spec", {}).get("template")
    return template["spec"]["template"] if workload["kind"] == "Fleet" else template
