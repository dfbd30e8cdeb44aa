// Reads cooked assets in place, in C99. The C++ view of each kind, such as mesh_view.h, explains its fields.
//
// A view is a plain struct that may be copied and needs no closing. Its `_open` function checks the bytes and
// fills it, and must have succeeded before any other use. A view stays valid as long as those bytes do, and
// is safe on any thread. A function that is given an index past its count returns GALLEY_INVALID.
#pragma once

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using): this is C.
#include "galley/galley.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct galley_bounds {
  float min[3];
  float max[3];
} galley_bounds;

/// A transform that scales first, then rotates, then translates.
typedef struct galley_transform {
  float translation[3];
  float rotation[4];  ///< A unit quaternion: x, y, z, w.
  float scale[3];
} galley_transform;

/// An affine transform as three rows of four numbers. It multiplies the column (x, y, z, 1).
typedef struct galley_matrix {
  float values[12];
} galley_matrix;

/// A value that an asset carries for the engine: a material's parameter, or an artist's custom property.
typedef struct galley_parameter {
  uint32_t count;  ///< How many of `numbers` are used. A flag uses one, and text uses none.
  float numbers[4];
  galley_text text;
} galley_parameter;

// Textures.

typedef struct galley_texture {
  uint32_t vulkan_format;  ///< A VkFormat, which also says whether the texture is sRGB.
  uint32_t width;
  uint32_t height;
  uint32_t mip_count;
  uint32_t first_mip;    ///< The largest mip that is in memory. All smaller ones are too.
  uint32_t layer_count;  ///< Zero unless the texture is an array.
  bool is_cube;
  bool is_premultiplied;
  uint32_t depth;           ///< Zero unless the texture is 3D.
  uint32_t original_width;  ///< The picture's size before `align = "pad"` added to its edges.
  uint32_t original_height;
  char swizzle[5];  ///< The swizzle for the image view, as four of "rgba01" and a terminator, such as "rrr1".
  galley_private inner;
} galley_texture;

typedef struct galley_mip {
  uint32_t width;
  uint32_t height;
  galley_bytes bytes;
} galley_mip;

galley_status galley_texture_open(const galley_data* data, galley_texture* texture);

/// Gives one mip of one layer, cube face or depth slice. Level 0 is the largest. Returns GALLEY_BUSY for a
/// mip that is not in memory.
galley_status galley_texture_mip(const galley_texture* texture, uint32_t level, uint32_t layer_or_face,
                                 galley_mip* mip);

// Meshes. The material of material slot `i` is in the mesh's reference slot `i`.

typedef struct galley_mesh {
  galley_bounds bounds;
  uint32_t lod_count;
  uint32_t first_lod;  ///< The finest level of detail that is in memory. All coarser ones are too.
  uint32_t material_count;
  uint32_t part_count;
  uint32_t binding_count;
  uint32_t skeleton_slot;  ///< The reference slot of the mesh's skeleton, or GALLEY_NONE.
  galley_private inner;
} galley_mesh;

typedef enum galley_semantic {
  GALLEY_POSITION,
  GALLEY_NORMAL,
  GALLEY_TANGENT,
  GALLEY_UV0,
  GALLEY_UV1,
  GALLEY_COLOR,
  GALLEY_JOINTS,
  GALLEY_WEIGHTS,
  GALLEY_JOINTS1,
  GALLEY_WEIGHTS1
} galley_semantic;

typedef enum galley_vertex_format {
  GALLEY_FLOAT32X2,
  GALLEY_FLOAT32X3,
  GALLEY_FLOAT32X4,
  GALLEY_FLOAT16X2,
  GALLEY_FLOAT16X4,
  GALLEY_UINT8X4,
  GALLEY_UINT16X2,
  GALLEY_UINT16X4,
  GALLEY_UNORM8X4,
  GALLEY_UNORM16X2,
  GALLEY_UNORM16X4,
  GALLEY_SNORM8X4,
  GALLEY_SNORM16X2,
  GALLEY_SNORM16X4,
  GALLEY_SNORM10X3
} galley_vertex_format;

/// Says where one attribute lies in a vertex. Its value is what a GPU reads there, times `scale`, plus
/// `bias`.
typedef struct galley_attribute {
  galley_vertex_format format;
  bool is_octahedral;
  uint32_t stream;
  uint32_t stride;
  uint32_t offset;
  float scale[4];
  float bias[4];
} galley_attribute;

/// One node of the source model.
typedef struct galley_part {
  galley_text name;
  uint32_t parent;  ///< The index of the parent part, or GALLEY_NONE.
  uint32_t joint;   ///< The joint of the skeleton that the part follows, or GALLEY_NONE.
  float pivot[3];
  galley_bounds bounds;
} galley_part;

/// One level of detail of a mesh.
typedef struct galley_lod {
  float error;  ///< How far this level strays from level 0, in metres.
  uint32_t vertex_count;
  uint32_t index_count;
  uint32_t index_size;  ///< The fewest bytes that hold an index: 2 or 4.
  uint32_t range_count;
} galley_lod;

/// The run of the index buffer that holds the triangles of one part with one material.
typedef struct galley_range {
  uint32_t part;
  uint32_t material_slot;
  uint32_t first_index;
  uint32_t index_count;
} galley_range;

galley_status galley_mesh_open(const galley_data* data, galley_mesh* mesh);

/// Finds the attribute with that meaning. Returns GALLEY_NOT_FOUND if the mesh has none.
galley_status galley_mesh_attribute(const galley_mesh* mesh, galley_semantic semantic,
                                    galley_attribute* attribute);
galley_status galley_mesh_part(const galley_mesh* mesh, uint32_t index, galley_part* part);

/// These give a custom property of a part, or of the whole model if `part` is GALLEY_NONE. The first returns
/// GALLEY_NOT_FOUND if there is none of that name. The second lists them in order of name, and returns
/// GALLEY_INVALID after the last.
galley_status galley_mesh_property(const galley_mesh* mesh, uint32_t part, const char* name,
                                   galley_parameter* property);
galley_status galley_mesh_property_at(const galley_mesh* mesh, uint32_t part, uint32_t index,
                                      galley_text* name, galley_parameter* property);

/// Returns true if the material slot must be drawn without multiplying by the vertex colours.
bool galley_mesh_ignores_colors(const galley_mesh* mesh, uint32_t material_slot);

/// Returns the reference slot of the mesh's collision shapes, or GALLEY_NONE.
uint32_t galley_mesh_collision_slot(const galley_mesh* mesh);

/// A material variant is a named set of other materials for some of the slots. The last function gives the
/// reference slot of the material that a material slot has in a variant.
uint32_t galley_mesh_variant_count(const galley_mesh* mesh);
galley_status galley_mesh_variant_name(const galley_mesh* mesh, uint32_t variant, galley_text* name);
galley_status galley_mesh_variant_material(const galley_mesh* mesh, uint32_t variant, uint32_t material_slot,
                                           uint32_t* reference_slot);

/// Gives the skeleton's joint, and the inverse bind matrix, that a vertex's joint index stands for.
galley_status galley_mesh_binding(const galley_mesh* mesh, uint32_t index, uint32_t* joint,
                                  galley_matrix* inverse_bind);

/// These four use the level of detail in memory that is nearest to `level`. The caller owns `out`, and `size`
/// is its exact size in bytes: `vertex_count` times the stream's stride for vertices, and `index_count` times
/// 2 or 4 for indices.
galley_lod galley_mesh_lod(const galley_mesh* mesh, uint32_t level);
galley_status galley_mesh_range(const galley_mesh* mesh, uint32_t level, uint32_t index, galley_range* range);
galley_status galley_mesh_decode_vertices(const galley_mesh* mesh, uint32_t level, uint32_t stream, void* out,
                                          size_t size);
galley_status galley_mesh_decode_indices(const galley_mesh* mesh, uint32_t level, void* out, size_t size);

// Collision shapes.

typedef struct galley_collision {
  galley_bounds bounds;
  uint32_t shape_count;
  uint32_t surface_count;
  galley_private inner;
} galley_collision;

typedef enum galley_shape_type {
  GALLEY_SHAPE_BOX,
  GALLEY_SHAPE_SPHERE,
  GALLEY_SHAPE_CAPSULE,
  GALLEY_SHAPE_HULL,
  GALLEY_SHAPE_MESH
} galley_shape_type;

/// One shape. The fields that do not apply to its type are zero, and its arrays point into the asset's bytes.
typedef struct galley_shape {
  galley_shape_type type;
  galley_text name;
  uint32_t part;  ///< The index of the mesh's part that it belongs to, or GALLEY_NONE.
  bool is_trigger;
  uint32_t surface;
  galley_bounds bounds;
  float center[3];
  float rotation[4];
  float half_extents[3];
  float radius;
  float half_height;  ///< Half the distance between the centres of a capsule's ends, along its own Y.
  uint32_t vertex_count;
  uint32_t triangle_count;
  uint32_t plane_count;
  const float* vertices;    ///< Three numbers for each vertex of a hull or a mesh.
  const uint32_t* indices;  ///< Three for each triangle.
  const float* planes;      ///< Four numbers for each face of a hull: its outward normal, and its distance.
  const uint16_t* triangle_surfaces;  ///< The surface of each triangle of a mesh. It is null for a hull.
} galley_shape;

galley_status galley_collision_open(const galley_data* data, galley_collision* collision);
galley_status galley_collision_shape(const galley_collision* collision, uint32_t index, galley_shape* shape);
galley_status galley_collision_surface(const galley_collision* collision, uint32_t index, galley_text* name);

// Materials, which follow glTF's metallic-roughness model.

typedef enum galley_alpha_mode { GALLEY_OPAQUE, GALLEY_MASK, GALLEY_BLEND } galley_alpha_mode;
typedef enum galley_wrap { GALLEY_REPEAT, GALLEY_CLAMP, GALLEY_MIRROR } galley_wrap;
typedef enum galley_filter { GALLEY_LINEAR, GALLEY_NEAREST, GALLEY_NO_MIPS } galley_filter;

typedef struct galley_material {
  float base_color[4];
  float emissive[3];
  float metallic;
  float roughness;
  float normal_scale;
  float occlusion_strength;
  float alpha_cutoff;
  galley_alpha_mode alpha_mode;
  bool is_double_sided;
  bool is_unlit;
  uint32_t texture_count;
  uint32_t shader_count;  ///< The shaders are in the reference slots that start at `texture_count`.
  galley_text keywords;
  galley_private inner;
} galley_material;

/// One texture of a material, and how to sample it.
typedef struct galley_texture_use {
  galley_text role;  ///< What the texture is for, such as "base_color".
  uint32_t slot;     ///< The material's reference slot that holds the texture.
  uint32_t uv_set;
  float uv_offset[2];
  float uv_scale[2];
  float uv_rotation;
  galley_wrap wrap_u;
  galley_wrap wrap_v;
  galley_filter mag_filter;
  galley_filter min_filter;
  galley_filter mip_filter;
} galley_texture_use;

galley_status galley_material_open(const galley_data* data, galley_material* material);
galley_status galley_material_texture(const galley_material* material, uint32_t index,
                                      galley_texture_use* use);

/// Finds a value that the material carries for the engine. Returns GALLEY_NOT_FOUND if it has none of that
/// name.
galley_status galley_material_parameter(const galley_material* material, const char* name,
                                        galley_parameter* parameter);

// Shaders.

typedef enum galley_shader_target { GALLEY_SPIRV, GALLEY_MSL, GALLEY_DXIL } galley_shader_target;

typedef struct galley_shader_code {
  galley_bytes code;
  const char* entry_point;
  uint32_t vulkan_stage;  ///< A VkShaderStageFlagBits.
  bool is_fallback;       ///< True if this is the default variant, because the one asked for was not cooked.
} galley_shader_code;

/// Finds the code of the variant that `keywords` choose, such as "SKINNED=1,FOG=0". Returns GALLEY_NOT_FOUND
/// if the shader was not cooked for `target`. Each call checks the whole shader, so keep the result.
galley_status galley_shader_find(const galley_data* data, galley_text keywords, galley_shader_target target,
                                 galley_shader_code* code);

// Skeletons and animation clips. A clip's skeleton is in its reference slot 0.

typedef struct galley_skeleton {
  uint32_t joint_count;
  galley_private inner;
} galley_skeleton;

typedef struct galley_joint {
  galley_text name;
  uint32_t parent;  ///< The index of the parent, which is an earlier joint, or GALLEY_NONE.
  galley_transform rest;
} galley_joint;

typedef struct galley_clip {
  float seconds;
  galley_private inner;
} galley_clip;

galley_status galley_skeleton_open(const galley_data* data, galley_skeleton* skeleton);
galley_status galley_skeleton_joint(const galley_skeleton* skeleton, uint32_t index, galley_joint* joint);

/// These give a joint's custom properties, as `galley_mesh_property` and `galley_mesh_property_at` do a
/// part's.
galley_status galley_skeleton_property(const galley_skeleton* skeleton, uint32_t joint, const char* name,
                                       galley_parameter* property);
galley_status galley_skeleton_property_at(const galley_skeleton* skeleton, uint32_t joint, uint32_t index,
                                          galley_text* name, galley_parameter* property);

galley_status galley_clip_open(const galley_data* data, galley_clip* clip);

/// Writes the pose at `seconds` for at most `count` joints. Each transform is relative to the joint's parent.
void galley_clip_sample(const galley_clip* clip, const galley_skeleton* skeleton, float seconds,
                        galley_transform* pose, uint32_t count);

/// Turns at most `count` joints of such a pose into matrices that are relative to the model.
void galley_skeleton_to_model(const galley_skeleton* skeleton, const galley_transform* pose,
                              galley_matrix* model, uint32_t count);

/// Returns how far the model has moved and turned by `seconds`, relative to where it stood at the start.
galley_transform galley_clip_root_motion(const galley_clip* clip, float seconds);

// Configs, and the properties of levels and actors.

typedef enum galley_value_type {
  GALLEY_ABSENT,
  GALLEY_BOOL,
  GALLEY_INTEGER,
  GALLEY_NUMBER,
  GALLEY_TEXT,
  GALLEY_REFERENCE,
  GALLEY_ARRAY,
  GALLEY_TABLE
} galley_value_type;

/// One value in a tree of tables and arrays. The fields that do not apply to its type are zero or empty.
typedef struct galley_value {
  galley_value_type type;
  uint32_t count;   ///< The number of items in an array or a table.
  int64_t integer;  ///< An integer, a bool as 0 or 1, or the slot of a reference.
  double number;    ///< A number, or an integer converted to one.
  galley_text text;
  galley_text key;  ///< The key that this value has in its table.
  uint64_t inner[4];
} galley_value;

galley_status galley_config_open(const galley_data* data, galley_value* root);

/// Return an item by its index or its key. An item that is not there has the type GALLEY_ABSENT, so look-ups
/// can be chained.
galley_value galley_value_at(galley_value array_or_table, uint32_t index);
galley_value galley_value_find(galley_value table, const char* key);

// Levels and prefabs.

typedef struct galley_level {
  uint32_t actor_count;
  uint32_t light_count;
  galley_value properties;
  galley_private inner;
} galley_level;

typedef struct galley_actor {
  galley_id id;
  galley_text name;
  galley_transform transform;
  uint32_t mesh_slot;    ///< The reference slot of the actor's mesh, or GALLEY_NONE.
  uint32_t prefab_slot;  ///< The reference slot of the level that it places as a prefab, or GALLEY_NONE.
  bool is_static;
  galley_value properties;
} galley_actor;

/// The rest of an actor. Each flag holds for an actor of a prefab only if it also holds for the actor that
/// places the prefab.
typedef struct galley_actor_details {
  bool is_visible;
  bool collides;
  bool casts_shadow;
  bool shapes_navigation;
  uint32_t collision_slot;  ///< The reference slot of shapes that replace its mesh's, or GALLEY_NONE.
  uint32_t light;           ///< The index of the actor's light in the level, or GALLEY_NONE.
  bool has_camera;
} galley_actor_details;

typedef enum galley_projection { GALLEY_PERSPECTIVE, GALLEY_ORTHOGRAPHIC } galley_projection;

/// A camera, in the level's space. It stands where its actor does.
typedef struct galley_camera {
  galley_projection projection;
  float direction[3];
  float up[3];
  float fov;     ///< The vertical field of view of a perspective camera, in degrees.
  float height;  ///< The height of what an orthographic camera sees, in metres.
  float aspect;  ///< Zero leaves it to the game.
  float clip_start;
  float clip_end;  ///< Zero means no limit.
} galley_camera;

typedef enum galley_light_type {
  GALLEY_SUN,
  GALLEY_POINT,
  GALLEY_SKY,
  GALLEY_SPOT,
  GALLEY_AREA
} galley_light_type;

typedef struct galley_light {
  galley_light_type type;
  bool is_baked;
  float color[3];
  float intensity;
  float position[3];
  float direction[3];
  float radius;
  float range;
} galley_light;

/// The cone of a spot, in degrees, and the two sides of an area light's rectangle.
typedef struct galley_light_details {
  float inner_angle;
  float outer_angle;
  float width[3];
  float height[3];
} galley_light_details;

galley_status galley_level_open(const galley_data* data, galley_level* level);
galley_status galley_level_actor(const galley_level* level, uint32_t index, galley_actor* actor);
galley_status galley_level_light(const galley_level* level, uint32_t index, galley_light* light);
galley_status galley_level_actor_details(const galley_level* level, uint32_t index,
                                         galley_actor_details* details);
galley_status galley_level_light_details(const galley_level* level, uint32_t index,
                                         galley_light_details* details);

/// Gives the camera of the actor with that index. Returns GALLEY_NOT_FOUND if it has none.
galley_status galley_level_camera(const galley_level* level, uint32_t actor, galley_camera* camera);

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming, modernize-use-using)
