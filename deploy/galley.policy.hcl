# The least that a token needs for `galley cook --farm nomad`. docs/teams.md is its guide.
#
#   nomad acl policy apply galley galley.policy.hcl
#   nomad acl token create -name galley -policy galley
#
# Nomad grants a capability for a whole namespace, so this token can dispatch, read and stop every job there.
# If other jobs run in "default", register galley's job in a namespace of its own, name that one here, and
# set NOMAD_NAMESPACE to it.
namespace "default" {
  capabilities = [
    # galley dispatches nothing unless it has these three, to start its batches, to see them and to stop them.
    # Nomad before 1.11.2 has no "deregister-job". Use "submit-job" there, which also lets the token run any job.
    "dispatch-job",
    "list-jobs",
    "deregister-job",

    # These two let galley say where a batch failed, and show what it wrote.
    "read-job",
    "read-logs",
  ]
}

# This lets galley count the clients. It is not needed if galley.toml sets workers under [farm].
node {
  policy = "read"
}
