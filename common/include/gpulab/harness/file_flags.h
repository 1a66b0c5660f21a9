// The flags that settle what a text file leaves in doubt.
#pragma once

#include <gpulab/files/table.h>
#include <gpulab/harness/program.h>

namespace GpuLab::Harness {

/// --decimal
void declareDecimal(Arguments& arguments, std::string& target);
Files::DecimalMark decimalMarkNamed(const std::string& name);

/// --decimal, --dates, --header and --no-comments.
class TableFlags {
public:
    void declare(Arguments& arguments);
    Files::TableOptions options() const;

private:
    std::string decimal_;
    std::string dates_;
    std::string header_;
    bool noComments_ = false;
};

} // namespace GpuLab::Harness
