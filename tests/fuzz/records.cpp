#include "fuzz/records.h"

#include <algorithm>

#include "fuzz/target.h"
#include "wire/big_endian.h"

namespace camrig::fuzz {

Records records_of(std::string_view input) {
  constexpr std::size_t kMostRecords = 64;
  constexpr std::size_t kHeadBytes = 3;
  Records records;
  while (input.size() >= kHeadBytes && records.size() < kMostRecords) {
    const std::string_view bytes =
        input.substr(kHeadBytes, read_big_endian<std::uint16_t>(input.substr(1)));
    records.push_back({static_cast<std::uint8_t>(input.front()), std::string(bytes)});
    input.remove_prefix(kHeadBytes + bytes.size());
  }
  return records;
}

std::string input_of(const Records& records) {
  std::string input;
  for (const Record& record : records) {
    const auto size = static_cast<std::uint16_t>(record.bytes.size());
    input += static_cast<char>(record.tag);
    append_big_endian(size, input);
    input.append(record.bytes, 0, size);
  }
  return input;
}

void mutate_records(std::string& input, Random& random, const MutateRecord& mutate) {
  Records records = records_of(input);
  const auto insert = [&](Record record) {
    records.insert(records.begin() + random.index(static_cast<int>(records.size()) + 1),
                   std::move(record));
  };
  const std::size_t choice = records.empty() ? 0 : random.below(20);
  if (choice < 3) {
    Record made{.tag = static_cast<std::uint8_t>(random.bits())};
    mutate(made, random);
    insert(std::move(made));
  } else if (choice < 5) {
    records.erase(records.begin() + random.index(static_cast<int>(records.size())));
  } else if (choice == 5) {
    insert(random.pick(records));
  } else if (choice == 6) {
    std::swap(random.pick(records), random.pick(records));
  } else if (choice < 9) {
    random.pick(records).tag ^= static_cast<std::uint8_t>(1U << random.below(8));
  } else if (choice < 13) {
    mutate_bytes(random.pick(records).bytes);
  } else {
    mutate(random.pick(records), random);
  }
  input = input_of(records);
}

}  // namespace camrig::fuzz
