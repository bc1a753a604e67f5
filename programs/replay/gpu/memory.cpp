#include "memory.hpp"

#include <algorithm>
#include <cstring>

#include "addresses.hpp"
#include "programs/capture/driver.hpp"
#include "programs/capture/format/checksum.hpp"
#include "programs/capture/format/folder.hpp"
#include "textures.hpp"

namespace readpath::captured {
namespace {

using capture::Block;
using capture::BlockKind;

// A table is never written through its name, and a move may put it where no kernel could write.
bool stays_constant(const Subject& subject, const std::string& symbol) {
  const ptx::Item& item = subject.module.symbols.at(symbol);
  return subject.module.variables[item.index].space == ptx::StateSpace::constant ||
         std::ranges::count(subject.kernel.tables, symbol, &ptx::Table::name) > 0;
}

bool any_written(const Copies& copies) {
  return std::ranges::any_of(uses_of(copies), [](std::uint32_t use) { return use != 0; });
}

}  // namespace

std::uint64_t Subject::pointer_of(const ptx::Table& table) const {
  const capture::Bytes& argument = captured.snapshot.arguments.at(table.argument);
  std::uint64_t pointer = 0;
  if (table.offset + sizeof pointer <= argument.size()) {
    std::memcpy(&pointer, &argument[table.offset], sizeof pointer);
  }
  return pointer;
}

Memory::Memory(const Subject& subject, int device) : subject_(subject) {
  constexpr std::uint64_t kAlignment = 256;
  std::uint64_t total = kAlignment;  // no buffer is empty
  const auto add = [&](const std::string& symbol, std::uint64_t address, std::uint64_t bytes) {
    pieces_.push_back({symbol, address, bytes, total});
    total += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  };
  for (const capture::Range& range : occupy_addresses(subject.captured.snapshot, device)) {
    add("", range.begin, range.bytes());
  }
  for (const Block& block : subject.captured.snapshot.blocks) {
    if (block.kind != BlockKind::symbol) continue;
    if (stays_constant(subject, block.symbol)) {
      constants_[block.symbol].resize(block.bytes);
    } else {
      add(block.symbol, 0, block.bytes);
    }
  }
  const auto zeroed = [](std::optional<DeviceBuffer<char>>& buffer, std::uint64_t bytes) {
    buffer.emplace(bytes);
    READPATH_CUDA(cudaMemset(buffer->data(), 0, buffer->bytes()));
  };
  zeroed(before_, total);
  zeroed(reference_, total);
  zeroed(touched_, total / ptx::kBytesPerTouchWord * sizeof(std::uint64_t));
  load();
  recreate_textures(subject.folder, subject.captured.snapshot);
}

void Memory::load() {
  const auto place = [this](const Block& block, std::uint64_t offset, std::string_view chunk) {
    if (block.kind == BlockKind::array) return;
    if (const auto found = constants_.find(block.symbol); found != constants_.end()) {
      found->second.replace(offset, chunk.size(), chunk);
      return;
    }
    char* to = before_->data() + position_of(block.address, block.symbol).value() + offset;
    READPATH_CUDA(cudaMemcpy(to, chunk.data(), chunk.size(), cudaMemcpyHostToDevice));
  };
  capture::read_memory(subject_.folder, subject_.captured.snapshot, place);
}

std::string Memory::bytes_at(std::uint64_t address, std::uint64_t bytes) const {
  std::string contents(bytes, 0);
  READPATH_CUDA(cudaMemcpy(contents.data(), before_->data() + position_of(address, "").value(),
                           bytes, cudaMemcpyDeviceToHost));
  return contents;
}

std::uint64_t Memory::touched() const { return address_of(touched_->data()); }

void Memory::restore(const Stretch& stretch, const Places& places, cudaStream_t stream) const {
  if (places[stretch.piece] == 0) return;
  const std::uint64_t from = address_of(before_->data()) + pieces_[stretch.piece].at;
  READPATH_DRIVER(cuMemcpyDtoDAsync, places[stretch.piece] + stretch.offset, from + stretch.offset,
                  stretch.bytes, stream);
}

void Memory::restore(const Places& places, cudaStream_t stream) const {
  for (std::size_t i = 0; i < pieces_.size(); ++i)
    restore({i, 0, pieces_[i].bytes}, places, stream);
}

void Memory::restore_inputs(const Places& places, cudaStream_t stream) const {
  for (const Stretch& stretch : inputs_) restore(stretch, places, stream);
}

void Memory::keep_as_reference(const Places& places) {
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Copies kept = before_and_after(pieces_[i].at, pieces_[i].bytes);
    READPATH_DRIVER(cuMemcpyDtoD, kept.second, places[i] != 0 ? places[i] : kept.first, kept.bytes);
  }
}

Difference Memory::against_reference(const Places& places) const {
  std::vector<Copies> all;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    if (places[i] == 0) continue;
    all.emplace_back(before_and_after(pieces_[i].at, pieces_[i].bytes)).first = places[i];
  }
  return compare(all);
}

Difference Memory::changes() const { return compare({before_and_after(0, before_->bytes())}); }

bool Memory::reference_matches_program() const {
  std::string chunk;
  for (const Block& block : subject_.captured.snapshot.blocks) {
    const auto at = position_of(block.address, block.symbol);
    if (block.checksum_after == 0 || !at || !any_written(before_and_after(*at, block.bytes)))
      continue;
    std::uint64_t sum = 0;
    for (std::uint64_t offset = 0; offset < block.bytes; offset += capture::kChunkBytes) {
      chunk.resize(std::min<std::uint64_t>(capture::kChunkBytes, block.bytes - offset));
      READPATH_CUDA(cudaMemcpy(chunk.data(), reference_->data() + *at + offset, chunk.size(),
                               cudaMemcpyDeviceToHost));
      sum = capture::checksum(chunk, sum);
    }
    if (sum != block.checksum_after) return false;
  }
  return true;
}

void Memory::find_inputs(bool all) {
  constexpr std::size_t kLongestGap = 16;  // of stretches that one copy goes across
  inputs_.clear();
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
    const std::uint64_t bytes = pieces_[piece].bytes;
    const auto uses = uses_of(before_and_after(pieces_[piece].at, bytes));
    for (std::uint64_t i = 0; i < uses.size(); ++i) {
      if ((uses[i] & (all ? kIsWritten : kFeedsBack)) == 0) continue;
      const std::uint64_t offset = i * kStretchBytes;
      if (inputs_.empty() || inputs_.back().piece != piece ||
          inputs_.back().offset + inputs_.back().bytes + kLongestGap * kStretchBytes < offset) {
        inputs_.push_back({piece, offset, 0});
      }
      inputs_.back().bytes = std::min(offset + kStretchBytes, bytes) - inputs_.back().offset;
    }
  }
}

bool Memory::is_written(std::uint64_t address, std::uint64_t bytes) const {
  const auto first = position_of(address, "");
  const auto last = position_of(address + bytes - 1, "");
  // What lies across several allocations is no table.
  if (!first || !last || *last - *first != bytes - 1) return true;
  return any_written(before_and_after(*first, bytes));
}

void Memory::spoil() {
  for (const ptx::MappedMemory& piece : pieces_) {
    spoil_outputs(before_and_after(piece.at, piece.bytes));
  }
}

std::optional<std::uint64_t> Memory::position_of(std::uint64_t address,
                                                 const std::string& symbol) const {
  for (const ptx::MappedMemory& piece : pieces_) {
    if (piece.symbol != symbol) continue;
    if (!symbol.empty()) return piece.at;
    if (address - piece.address < piece.bytes) return piece.at + (address - piece.address);
  }
  return std::nullopt;
}

Copies Memory::before_and_after(std::uint64_t at, std::uint64_t bytes) const {
  return {address_of(before_->data()) + at, address_of(reference_->data()) + at, bytes, touched(),
          at};
}

}  // namespace readpath::captured
