// The library's other forms of `new` and `delete` call these.
#include "support/heap_count.h"

#include <cstdlib>
#include <new>

namespace {

thread_local std::uint64_t allocations = 0;

void* counted(void* memory) {
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
  ++allocations;
  return memory;
}

}  // namespace

std::uint64_t camrig::test::allocations_so_far() {
  return allocations;
}

void* operator new(std::size_t bytes) {
  return counted(std::malloc(bytes));
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return counted(std::aligned_alloc(static_cast<std::size_t>(alignment), bytes));
}

void operator delete(void* memory) noexcept {
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
