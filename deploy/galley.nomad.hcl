# The job that `galley cook --farm nomad` dispatches. docs/teams.md is its guide.
#
#   nomad job run -var cache=s3://studio/galley galley.nomad.hcl

variable "cache" {
  type        = string
  description = "The shared cache, as the workers reach it."
}

variable "galley" {
  type        = string
  default     = "/usr/bin/galley"
  description = "Its path on every worker, with galley-worker beside it."
}

variable "threads" {
  type    = number
  default = 4
}

variable "cpu" {
  type        = number
  default     = 8000
  description = "MHz to reserve for each batch. With memory, this sets how many run on a machine at once."
}

variable "memory" {
  type        = number
  default     = 4096
  description = "MiB for each batch."
}

job "galley" {
  type = "batch"

  parameterized {
    payload       = "forbidden"
    meta_required = ["batch"]
  }

  group "cook" {
    # A failed batch moves to another machine, twice at most. Then the client does it.
    restart {
      attempts = 0
      mode     = "fail"
    }

    reschedule {
      attempts       = 2
      interval       = "1h"
      unlimited      = false
      delay          = "5s"
      delay_function = "constant"
    }

    disconnect {
      replace = true
    }

    task "work" {
      driver = "raw_exec"

      config {
        command = var.galley
        args    = ["work", "${NOMAD_META_batch}", "--name", "${node.unique.name}", "-j", "${var.threads}"]
      }

      env {
        GALLEY_CACHE = var.cache
        TMPDIR       = "${NOMAD_TASK_DIR}"
      }

      # The cache's secrets, if it has any: nomad var put nomad/jobs/galley GALLEY_CACHE_TOKEN=...
      template {
        destination = "secrets/cache.env"
        env         = true
        change_mode = "noop"
        data        = <<-END
          {{ if nomadVarExists "nomad/jobs/galley" }}{{ with nomadVar "nomad/jobs/galley" }}{{ range .Tuples }}
          {{ .K }}={{ .V | toJSON }}
          {{ end }}{{ end }}{{ end }}
        END
      }

      resources {
        cpu    = var.cpu
        memory = var.memory
      }
    }
  }
}
