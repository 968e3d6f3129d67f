// The files that people type or export: scenes and tables. What is accepted is then run.
#include <algorithm>
#include <array>

#include "files/bake_plan.h"
#include "files/bake_run.h"
#include "files/scenes/assignments.h"
#include "files/scenes/toml_tree.h"
#include "files/tables/cleaning_summary.h"
#include "files/tables/pose_table_reader.h"
#include "fuzz/checks.h"
#include "fuzz/stage.h"
#include "fuzz/values.h"

namespace camrig::fuzz {
namespace {

// The fuzzer opens no file but the stage's.
bool names_another_folder(std::string_view text) {
  const auto has_slash = [](const TomlNode& node) {
    const auto* path = node.value.as<std::string>();
    return node.key == "level" && path != nullptr && path->find('/') != std::string::npos;
  };
  return std::ranges::any_of(
      parse_toml(text, "").value_or(TomlNode()).children,
      [&](const TomlNode& section) { return std::ranges::any_of(section.children, has_slash); });
}

void run_scene(std::string_view input) {
  const std::string first_line(input.substr(0, input.find('\n')));
  accepted(parse_assignments({&first_line, 1}));
  if (input.find_first_of("/\\") != std::string_view::npos && names_another_folder(input)) {
    return;
  }
  const Result<Scene> scene = parse_scene(input, "scene", kStageFolder);
  if (!accepted(scene)) {
    return;
  }
  Room room(scene->settings);
  for (const Action& action : scene->actions) {
    must(room.apply({action}));
  }
  // The jump is past any delay.
  const Tick later = Tick{400} * scene->settings.tick_rate;
  for (const Tick tick : {Tick{0}, Tick{1}, Tick{2}, later, later + 1, later + 2}) {
    room.step(tick);
    check_poses(room);
  }
}

std::string toml_of(const Params& params) {
  std::string text;
  for (const auto& [name, value] : params) {
    text += fmt::format("{} = {}\n", name, to_text(value));
  }
  return text;
}

void mutate_scene(std::string& input, Random& random) {
  if (!random.one_in(6)) {
    mutate_bytes(input);
    return;
  }
  const bool is_camera = !random.one_in(4);
  const std::vector<const Kind*> kinds = is_camera ? rig_kinds() : mover_kinds();
  const Kind& kind = *random.pick(kinds);
  // It replaces the last table, or follows it.
  input.erase(random.one_in(2) ? std::min(input.rfind("\n["), input.size()) : input.size());
  input += fmt::format("\n[{}.{}]\n{} = \"{}\"\n{}", is_camera ? "cameras" : "targets",
                       is_camera ? any_camera(random) : "extra", is_camera ? "rig" : "mover",
                       kind.name, toml_of(any_params(kind.table, random.below(8), random)));
}

Strings scene_seeds() {
  Strings seeds{source_file("tests/fixtures/format-1/yard.toml"),
                "aim = {smoothing = 1}",
                "[room]\nname = 'a'\nhistory = 1\nframe = \"\"\"unreal\"\"\" # b\n",
                "[room]\nlevel = 'yard.obj'\nlevel_scale = 2\nlevel_frame = 'z_up'\n",
                "[outputs.a]\nformat = 'freed'\ncamera = 'tv'\nto = '[::1]:9'\nrate = '50/2'\n",
                "[outputs.b]\nformat = 'opentrackio'\ncamera = 7\nsensor = [4, 3]\nrate = 29.97\n"};
  for (const SetCamera& camera : camera_of_each_rig()) {
    seeds.push_back(fmt::format("{}\n[cameras.cam]\nrig = \"{}\"\n{}", kStageText, camera.rig,
                                toml_of(camera.params)));
  }
  return seeds;
}

Strings scene_words() {
  Strings words = catalogue_words();
  const Strings syntax = words_of(
      R"([room] [cameras. [targets. [obstacles. [[ ]] = """ ''' \u0000 \U0010ffff nan inf 1e308 )"
      "1e9 0x 1_0 true 2026-03-14 12:03:00 {} [] rig mover shape box capsule size height "
      "orientation tick_rate history spectator_delay spectator_cameras");
  words.insert(words.end(), syntax.begin(), syntax.end());
  return words;
}

// A table's input is a digit for its kind, a byte of options, and the text.
enum class TableKind : std::uint8_t { Tracks, Events, Inputs, Poses };

TableOptions table_options_of(unsigned bits) {
  const std::array<ColumnChoices, 4> choices{
      {{}, {{"id", ""}, {"z", ""}}, {{"time", "1"}, {"id", "2"}, {"x", "3"}}, {{"yaw", "Turn"}}}};
  TableOptions options{.columns = choices.at(bits % 4)};
  if (bits % 4 == 2) {
    options.event_columns = {{"kind", "3"}, {"subject", "Who"}};
  }
  if ((bits & 0x04U) != 0) {
    options.times_per_second = 25;
    options.frame_numbers = (bits & 0x08U) != 0;
  }
  options.frame = Frame::all()[((bits >> 4U) % 4)];
  if ((bits & 0x40U) != 0) {
    options.scale = {100, -1, 0.01};
    options.missing = -100;
  }
  if ((bits & 0x80U) != 0) {
    options.forward = Vec3{1, 0, 0};
    options.up = Vec3{0, 0, -1};
    options.time_near = 86399;
  }
  return options;
}

// Only the first ticks, since a short table can span hours.
void bake_start(const BakeJob& job) {
  const Result<BakePlan> plan = plan_bake(job);
  if (!accepted(plan)) {
    return;
  }
  BakeRun run(job, *plan);
  must(run.open());
  for (int tick = 0; tick < 6 && accepted(run.step()); ++tick) {
    check_poses(run.room());
  }
}

void bake_tracks(TrackTable tracks) {
  const auto place = [](const TrackSample& sample) {
    return std::pair(sample.time, sample.target);
  };
  require(!tracks.samples.empty() &&
              std::ranges::adjacent_find(tracks.samples, std::greater_equal(), place) ==
                  tracks.samples.end(),
          "a table's samples are in order, and none is there twice");
  check_words(tracks.summary);
  repairs_text(count_cleaning(tracks));
  BakeJob job{
      .scene = must(scene_of_rig("chase", {{"target", tracks.targets.front()}}, {}, tracks)),
      .tracks = std::move(tracks)};
  job.scene.settings = stage().settings;
  bake_start(job);
}

void run_table(std::string_view input) {
  if (input.size() < 2) {
    return;
  }
  const auto kind = static_cast<TableKind>(static_cast<unsigned char>(input[0]) % 4);
  const TableOptions options = table_options_of(static_cast<unsigned char>(input[1]));
  const std::string_view text = input.substr(2);
  if (kind == TableKind::Tracks) {
    if (Result<TrackTable> tracks = parse_tracks(text, "table", options); accepted(tracks)) {
      bake_tracks(std::move(*tracks));
    }
  } else if (kind == TableKind::Events) {
    if (const Result<EventTable> events = parse_events(text, "table", options); accepted(events)) {
      bake_start({.scene = stage(), .events = *events, .duration = 1});
    }
  } else if (kind == TableKind::Inputs) {
    if (const Result<InputTable> inputs = parse_inputs(text, "table", options); accepted(inputs)) {
      bake_start({.scene = stage(), .inputs = *inputs});
    }
  } else {
    accepted(parse_pose_table(text, "table", options.frame));
  }
}

Strings table_seeds() {
  const auto seed = [](TableKind kind, char options, std::string_view text) {
    return fmt::format("{}{}{}", static_cast<int>(kind), options, text);
  };
  std::string interleaved = "time,x,y,z,team\n";
  for (int row = 0; row < 40; ++row) {
    interleaved += fmt::format("{},{},0,0,{}\n", row / 8.0, row % 2 * 50, row % 2);
  }
  using enum TableKind;
  return {
      seed(Tracks, 0, interleaved),
      seed(Tracks, 0, "time,id,x,y,z,yaw\n0,a,0,0,0,0\n0,b,1,,1,9\n0.2,a,1,0,0,5\n0.2,a,2,0,0,5\n"),
      seed(Tracks, 0, "# TUM\n1 0 0 0 0 0 0 1\n2 1 0 0 0 1 0 0\n"),
      seed(Tracks, 0,
           "\xef\xbb\xbfsep=;\r\nA title\r\nT [ms];Player;\"pos x\";pos y;pos "
           "z;teleport;interest\r\n"
           "0;a;0,5;0;0;no;1\r\n0;b;1,5;0;0;;\r\n200;a;1;NaN;0;yes;2\r\n200;b;1;0;0;;\r\n"),
      seed(Tracks, 0, "timestamp\tx\ty\tz\n2026-03-14T12:00:00.5+01:00\t0\t0\t0\n"),
      seed(Tracks, 0, "time,x,y,z\n23:59:59.9,0,0,0\n00:00:00.1,1,0,0\n"),
      seed(Tracks, 0x4d, "frame,x,y\n0,1,1\n5,-100,-100\n10,2,1\n"),
      seed(Events, 0,
           "time,kind,subject,other,priority,impulse,x,y,z\n0.2,kill,hero,rival,2,1,0,,0\n"),
      seed(Events, 0x0c, "frame,killer_name,victim_id\n5,hero,7\n"),
      seed(Events, 0, "0.1,goal,hero\n"),
      seed(Inputs, 0,
           "time,camera,target,yaw,zoom,move_forward\n0,tv,,0,1,\n1,tv,,9,,\n0,,player,,,1\n"),
      seed(Poses, 0, "time,camera,x,y,z,qx,qy,qz,qw,fov,cut\n0,'=a,0,0,0,0,0,0,1,60,1\n")};
}

Strings table_words() {
  return words_of(
      "time t timestamp frame tick id name target player_id x y z px qx qy qz qw yaw teleport "
      "interest kind event subject other attacker victim priority impulse camera pitch roll zoom "
      "pan_up move_right fov cut Turn Who [ms] [s] (cm) [rad] sep= # \" \"\" ; | \t \r\n NaN #N/A "
      "null inf 1e308 1e-320 1e11 1,234 -100 yes 23:59:59 00:00:00.0 9999-12-31T Z +01:00 "
      "\xef\xbb\xbf \xff\xfe \xfe\xff \xc2\xa0 \xe2\x88\x92");
}

// Rules about targets and feeds need many rows that are alike.
void mutate_table(std::string& input, Random& random) {
  const std::size_t start = input.rfind('\n', random.below(input.size() + 1));
  if (start == std::string::npos || !random.one_in(8)) {
    mutate_bytes(input);
    return;
  }
  std::string row = input.substr(start, input.find('\n', start + 1) - start);
  for (std::size_t left = 1 + random.below(12); left > 0; --left) {
    char& letter = random.one_in(2) && row.size() > 1 ? row[1] : random.pick(row);
    letter = letter >= '0' && letter <= '9' ? static_cast<char>('0' + random.below(10)) : letter;
    input.insert(start, row);
  }
}

}  // namespace

std::vector<Target> text_targets() {
  return {{"scene", run_scene, scene_seeds, scene_words, mutate_scene},
          {"table", run_table, table_seeds, table_words, mutate_table}};
}

}  // namespace camrig::fuzz
