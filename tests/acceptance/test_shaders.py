"""Shaders and pipelines, as their authors work on them."""

import json
import subprocess
import sys

from project import Project, ProjectTest

HEAD = "#version 450\n"
OUTPUT = "layout(location = 0) out vec4 c;\n"
WHITE = OUTPUT + "void main() { c = vec4(1); }\n"
TEXTURED_HLSL = """Texture2D picture : register(t0);
SamplerState smooth_sampler : register(s0);
cbuffer Look : register(b0) { float4 tint; };
float4 Fetch(Texture2D from, float2 uv) { return from.Sample(smooth_sampler, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target { return Fetch(picture, uv) * tint * GAIN; }
"""

# Stands in for the real compiler, which Debian lacks. Its output shows what it was given.
FAKE_DXC = f"""#!{sys.executable}
import sys
if sys.argv[1:] == ["--version"]:
    sys.exit(print("libdxcompiler.so: VERSION"))
options, text = dict(zip(sys.argv[1:-1:2], sys.argv[2:-1:2])), open(sys.argv[-1]).read()
if "refused" in text:
    sys.exit(sys.argv[-1] + ":3:1: error: it is refused")
open(options["-Fo"], "w").write(" ".join(["VERSION", options["-T"], options["-E"], text]))
"""


class Shaders(ProjectTest):
    def setUp(self):
        self.project = Project(self.folder())
        self.write = self.project.write

    def export(self, asset, extension, *flags, **options):
        out = self.folder() / f"out.{extension}"
        self.project.run("export", asset, "-o", out, *flags, **options)
        return out

    def diagnostics(self, **options):
        return {each["path"]: each for each in self.project.cook(**options)["diagnostics"]}

    def assert_refused(self, cases):
        """`cases` has the text of each file, the line of its error, and words of the message or the help."""
        for path, (text, _, _) in cases.items():
            self.write(path, text)
        errors = self.diagnostics(code=1)
        self.assertCountEqual(errors, cases)
        for path, (_, line, words) in cases.items():
            with self.subTest(path):
                self.assertEqual(errors[path].get("line") or 0, line, errors[path])
                self.assertIn(words, errors[path]["message"] + errors[path].get("help", ""))

    def test_every_stage_cooks_to_spirv_that_spirv_val_takes(self):
        tracing, meshing = (f"#version 460\n#extension GL_EXT_{name} : require\n" for name in ("ray_tracing", "mesh_shader"))
        stages = {
            "a.vert": ("vertex", HEAD), "a.tesc": ("tess_control", HEAD + "layout(vertices = 3) out;"),
            "a.tese": ("tess_evaluation", HEAD + "layout(quads) in;"), "A.FRAG": ("fragment", HEAD), "a.comp": ("compute", HEAD),
            "a.geom": ("geometry", HEAD + "layout(points) in; layout(points, max_vertices = 1) out;"),
            "a.task": ("task", meshing), "a.mesh": ("mesh", meshing + "layout(points, max_vertices = 1, max_primitives = 1) out;"),
            "a.rgen": ("ray_generation", tracing), "a.rahit": ("any_hit", tracing), "a.rchit": ("closest_hit", tracing),
            "a.rmiss": ("miss", tracing), "a.rint": ("intersection", tracing), "a.rcall": ("callable", tracing),
            "b.vert.glsl": ("vertex", HEAD), "c.glsl": ("compute", HEAD + "#pragma shader_stage(compute)"),
            "d.cs.hlsl": ("compute", "[numthreads(4, 2, 1)]"), "e.hlsl": ("compute", "[numthreads(1, 1, 1)]")}
        for path, (_, head) in stages.items():
            self.write(path, head + "\nvoid main() {}\n")
        self.assertEqual(self.project.cook()["diagnostics"], [])
        for path, (stage, _) in stages.items():
            self.assertEqual(self.project.json("info", path)["stage"], stage)
            subprocess.run(["spirv-val", "--target-env", "vulkan1.2", self.export(path, "spv")], check=True)
        self.assertEqual(self.project.json("info", "d.cs.hlsl")["workgroup_size"], [4, 2, 1])

    def test_hlsl_keeps_its_registers_warns_of_a_clash_and_takes_shifts(self):
        self.write("a.hlsl", "#pragma variant GAIN 1 2\n" + TEXTURED_HLSL)
        self.assertIn("picture and Look both have binding 0", self.diagnostics()["a.hlsl"]["message"])
        self.write("galley.toml", "[settings]\nregister_shift = { t = 10, s = 20 }\n")
        self.assertEqual(self.diagnostics(), {})
        info = self.project.json("info", "a.hlsl")
        self.assertEqual({each["name"]: each["binding"] for each in info["bindings"]}, {"Look": 0, "picture": 10, "smooth_sampler": 20})
        self.assertEqual((info["variants"], info["unique_blobs"]), (2, 2))
        subprocess.run(["spirv-val", "--target-env", "vulkan1.1", self.export("a.hlsl", "spv", "--variant", "GAIN=2")], check=True)
        self.assertIn('did you mean "GAIN"', self.project.run("export", "a.hlsl", "-o", self.folder() / "a.spv", "--variant", "GAN=2", code=2).stderr)

    def test_includes_are_inputs_and_no_assets(self):
        self.write("galley.toml", '[settings]\ninclude_paths = ["vendor"]\ndefines = { TAPS = 3, GAIN = 2.0 }\n')
        self.write("fx/a.frag", HEAD + '#include "../lib/a.glsl"\n#include <noise.h>\n#include "/lib/once.frag"\n'
                   '#if 0\n#include "absent.glsl"\n#endif\n// #include "absent.glsl"\n' + OUTPUT + "void main() { c = vec4(A() * kNoise * TAPS / GAIN); }\n")
        self.write("lib/a.glsl", '#include "once.frag"\nfloat A() { return Once(); }\n')
        self.write("lib/once.frag", "#pragma once\nfloat Once() { return 1.0; }\n")
        self.write("lib/types.hlsl", "struct Varyings { float4 at : SV_Position; };\n")
        self.write("vendor/noise.h", "const float kNoise = 5.0;")
        report = self.project.cook()
        self.assertEqual((report["sources"], report["skipped"], report["diagnostics"]), (1, 0, []))
        self.assertEqual([str(path.relative_to(self.project.root)) for path in self.project.root.rglob("*.meta")], ["fx/a.frag.meta"])

        def code():
            return subprocess.run(["spirv-dis", self.export("fx/a.frag", "spv")], capture_output=True, text=True, check=True).stdout

        self.assertIn("OpConstant %float 7.5", code())
        # The file that was looked for first, and not found, now hides the other.
        self.write("galley.toml", '[settings]\ninclude_paths = ["mine", "vendor"]\ndefines = { TAPS = 3, GAIN = 2.0 }\n')
        self.assertEqual(self.project.cook()["jobs"], {})
        self.write("mine/noise.h", "const float kNoise = 7.0;")
        self.project.cook()
        self.assertIn("OpConstant %float 10.5", code())
        self.assert_equals_clean_cook(self.project)

    def test_import_brings_a_pipeline_with_its_shader_and_includes(self):
        outside = Project(self.folder())
        outside.write("a.pipeline", 'stages.compute = "a.comp"')
        outside.write("a.comp", HEAD + '#include "lib/b.glsl"\nvoid main() { B(); }')
        outside.write("lib/b.glsl", "void B() {}")
        self.assertEqual(self.project.json("import", outside / "a.pipeline")["imported"], ["a.pipeline", "a.comp", "lib/b.glsl"])
        self.assertEqual(sorted(self.project.assets()), ["a.comp", "a.pipeline"])

    def test_a_shader_that_has_cooked_stays_one_however_it_is_broken(self):
        self.write("a.hlsl", "float4 main() : SV_Target { return 1; }")
        self.project.cook()
        good = self.project.assets()["a.hlsl"]["hash"]
        for text in ("float4 mian() : SV_Target { return 1; }", "// Nothing yet."):
            self.write("a.hlsl", text)
            self.project.cook(code=1)
            self.assertEqual(self.project.assets()["a.hlsl"]["hash"], good)

    def test_errors_give_file_and_line_inside_includes_too(self):
        self.write("lib/outer.glsl", '\n#include "inner.glsl"\n')
        self.write("lib/inner.glsl", "/* Two\n   lines. */\n#pragma variant FOG 0 1\n#if FOG\nfloat f = nothing;\n#endif\n")
        self.write("lib/self.glsl", '#include "self.glsl"\n')
        self.write("lib/bad.hlsli", "\nfloat F() { return nothing; }\n")
        thirteen = "".join(f"#pragma variant K{i} 0 1\n" for i in range(13))
        self.assert_refused({
            "inside.frag": (HEAD + '\n#include "lib/outer.glsl"\n' + WHITE, 3, "in lib/inner.glsl:5: 'nothing' : undeclared identifier (in the variant FOG=1)"),
            "inside.ps.hlsl": ('#include "lib/bad.hlsli"\nfloat4 main() : SV_Target { return F(); }', 1, "in lib/bad.hlsli:2: 'nothing'"),
            "after.frag": (HEAD + '#include "lib/outer.glsl"\n' + OUTPUT + "void main() { c = oops; }\n", 4, "'oops'"),
            "missing.frag": (HEAD + '#include "gone.glsl"\n' + WHITE, 2, '"gone.glsl" is not in the project'),
            "outside.frag": (HEAD + '#include "../../etc/passwd"\n' + WHITE, 2, "outside the project"),
            "endless.frag": (HEAD + '#include "lib/self.glsl"\n' + WHITE, 2, "includes itself"),
            "old.frag": (WHITE, 0, "#version 450"),
            "stageless.glsl": (HEAD + WHITE, 0, "which stage"),
            "conflict.frag": (HEAD + "<<<<<<< HEAD\n" + WHITE, 2, "merge-conflict"),
            "valueless.frag": (HEAD + "#pragma variant FOG\n" + WHITE, 2, "FOG has no values"),
            "misspelt.frag": (HEAD + "#pragma variant_exclud A=1\n" + WHITE, 2, 'did you mean "variant_exclude"'),
            "rule.frag": (HEAD + "#pragma variant A 0 1\n#pragma variant_exclude A=2\n" + WHITE, 3, "it takes 0, 1"),
            "default.frag": (HEAD + "#pragma variant A 0 1\n#pragma variant_exclude A=0\n" + WHITE, 3, "excludes the default"),
            "many.frag": (HEAD + thirteen + WHITE, 0, "cap of 4096: K0 2 x K1 2 x K2 2 x"),
            "text.spv": ("hello", 0, "is not SPIR-V")})
        self.assertIn("K12 2 = 8192", self.diagnostics(code=1)["many.frag"]["message"])

    def test_a_warning_follows_its_line_though_nothing_compiles(self):
        for blank_lines, jobs in ((0, {"shader": 1, "shader_variant": 1}), (4, {"shader": 1})):
            self.write("a.frag", HEAD + "\n" * blank_lines + "#extension GL_NO_such : enable\n" + WHITE)
            report = self.project.cook()
            self.assertEqual(report["jobs"], jobs)
            self.assertIn(f"on line {2 + blank_lines}: ", report["diagnostics"][0]["message"])

    def test_a_bom_and_crlf_change_no_byte(self):
        text = HEAD + "#pragma variant A \\\n  0 1 // Two values.\n" + OUTPUT + "void main() { c = vec4(A, __LINE__, 0, 1); }"
        self.write("a.frag", text)
        self.write("b.frag", "\ufeff" + text.replace("\n", "\r\n"))
        self.project.cook()
        assets = self.project.assets()
        self.assertEqual(assets["a.frag"]["hash"], assets["b.frag"]["hash"])
        self.assertEqual(self.project.json("info", "a.frag")["unique_blobs"], 2)

    def test_a_ready_spv_is_validated_and_taken_as_it_is(self):
        source = self.folder() / "a.frag"
        source.write_text(HEAD + "layout(binding = 4) uniform sampler2D picture;\n" + OUTPUT + "void main() { c = texture(picture, vec2(0)); }")
        subprocess.run(["glslc", source, "-o", self.project / "a.spv"], check=True)
        self.project.cook()
        ready = (self.project / "a.spv").read_bytes()
        self.assertEqual(self.export("a.spv", "spv").read_bytes(), ready)
        self.assertEqual(self.project.json("info", "a.spv")["bindings"][0]["name"], "picture")
        (self.project / "a.spv").write_bytes(ready[:-8])
        self.assertIn("not valid", self.diagnostics(code=1)["a.spv"]["message"])

    def test_each_platform_lists_its_targets_and_msl_has_its_indices(self):
        self.write("galley.toml", '[settings.mobile]\nshader_targets = ["msl"]\n')
        self.write("a.frag", HEAD + "layout(binding = 1) uniform sampler2D unused;\nlayout(set = 2, binding = 7) uniform sampler2D picture;\n"
                   + OUTPUT + "void main() { c = texture(picture, vec2(0)); }")
        self.project.cook()
        self.project.cook("--platform", "mobile")
        self.assertEqual(self.project.json("info", "a.frag")["targets"], ["spirv"])
        info = self.project.json("info", "a.frag", "--platform", "mobile")
        self.assertEqual((info["targets"], [each.get("metal_index") for each in info["bindings"]]), (["msl"], [None, 0]))
        self.assertRegex(self.export("a.frag", "metal", "--platform", "mobile").read_text(), r"fragment \w+ main0\(texture2d<float> \w+ \[\[texture\(0\)")
        self.write("galley.toml", '[settings]\nshader_targets = ["spirv", "metal"]\n')
        self.assertIn('did you mean "msl"', self.project.run("cook", code=2).stderr)

    def test_dxil_needs_dxc_and_follows_its_version(self):
        self.write("galley.toml", '[settings]\nshader_targets = ["spirv", "dxil"]\nregister_shift = { t = 10, s = 20 }\n')
        self.write("a.hlsl", "#pragma variant GAIN 1 2\n" + TEXTURED_HLSL)
        self.write("b.vert", HEAD + "void main() { gl_Position = vec4(1); }")
        dxc = self.folder() / "dxc"
        env = {"GALLEY_DXC": str(dxc)}
        error = self.diagnostics(code=1, env=env)["a.hlsl"]
        self.assertEqual(error["message"], "needs dxc, which was not found")
        self.assertIn('take "dxil" out of shader_targets', error["help"])
        for version in ("1.7", "1.8.2"):
            dxc.write_text(FAKE_DXC.replace("VERSION", version))
            dxc.chmod(0o755)
            self.project.cook(env=env)
            self.assertRegex(self.export("a.hlsl", "dxil", "--variant", "GAIN=2").read_text(), rf"(?s)^{version} ps_6_0 main .*register\(t0\).*tint \* 2")
            self.assertRegex(self.export("b.vert", "dxil").read_text(), rf"(?s)^{version} vs_6_0 main .*SV_Position")
        self.assertEqual(self.project.cook(env=env)["jobs"], {})
        self.write("a.hlsl", "float4 main(float refused : A) : SV_Target { return refused; }")
        self.assertEqual(self.diagnostics(code=1, env=env)["a.hlsl"]["message"], "dxc refuses it: it is refused")

    def test_mistakes_in_pipelines_and_materials_give_their_lines(self):
        self.write("a.vert", HEAD + "void main() { gl_Position = vec4(0); }")
        self.write("a.frag", HEAD + "#pragma variant FOG 0 1\n" + WHITE)
        stages = '[stages]\nvertex = "a.vert"\nfragment = "a.frag"\n'
        self.assert_refused({
            "keyword.pipeline": (stages + "[[variants]]\nFOG = 1\n[[variants]]\nFOGG = 1\n", 6, 'did you mean "FOG"'),
            "value.pipeline": (stages + "[[variants]]\nFOG = [0, 2]\n", 4, 'FOG cannot be "2"'),
            "swapped.pipeline": ('[stages]\nvertex = "a.frag"\n', 2, "is a fragment shader"),
            "alone.pipeline": ('[stages]\nfragment = "a.frag"\n', 1, "needs one vertex"),
            "gone.pipeline": ('[stages]\nvertex = "b.vert"\n', 2, '"b.vert" is not in the project'),
            "cull.pipeline": (stages + '[state]\ncull = "bakc"\n', 5, "back"),
            "stencil.pipeline": (stages + "[stencil]\n", 4, "d24s8"),
            "stride.pipeline": (stages + '[[vertex_streams]]\nstride = 8\nattributes = [{ location = 0, format = "float32x3" }]\n', 5, "from 12"),
            "value.material": ('shader = "a.frag"\n[keywords]\nFOG = 3\n', 2, "it takes 0, 1"),
            "several.material": ('shader = "a.frag"\n[keywords]\nFOG = "*"\n', 3, "one value"),
            "bare.material": ("[keywords]\nFOG = 1\n", 1, "no shader")})

    def test_a_pipeline_ships_with_its_shaders_whatever_the_job_count(self):
        self.write("a.comp", HEAD + "#pragma variant N 1 2 3 4 5 6 7 8 9 10 11 12\nlayout(binding = 0) buffer B { int n; };\nvoid main() { n = N; }")
        self.write("a.pipeline", 'stages.compute = "a.comp"\nvariants.N = [2, 3]\n')
        self.project.cook("-j", "5")
        self.assert_equals_clean_cook(self.project)
        self.assertEqual(json.loads(self.export("a.pipeline", "json").read_text())["variant_list"], ["N=2", "N=3"])
        self.project.run("pack", "-o", paks := self.folder())
        self.project.run("verify", *paks.iterdir())

    def test_nothing_is_stale_after_an_id_moves_a_sidecars_lines(self):
        self.write("a.frag", HEAD + WHITE)
        self.write("a.frag.meta", '[settings]\noptimize = "none"\n')
        self.project.cook()
        self.assertIn("0 failed, 0 stale", self.project.run("status").stdout)
