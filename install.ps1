# Install, upgrade or (with -Uninstall) remove neovain for this user. See docs/install.md.
# This finds Python and the source; neovain/system_install/ in that source does the rest.
param([switch]$Uninstall)

# Piped into Invoke-Expression, this runs in the user's session: so it keeps to a scope of its
# own, and throws instead of exiting.
& {
    function Find-Python {
        # Windows PowerShell would otherwise stop at a program's first redirected error line.
        $ErrorActionPreference = 'Continue'
        foreach ($name in 'python3', 'python', 'py', 'python3.14', 'python3.13', 'python3.12', 'python3.11') {
            if (Get-Command $name -CommandType Application -ErrorAction Ignore) {
                & $name -Ic 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))' *> $null
                if ($LASTEXITCODE -eq 0) { return $name }
            }
        }
        throw 'neovain: Python 3.11 or newer is needed, with venv'
    }

    function Find-Source($scratch) {
        $source, $version = $env:NEOVAIN_SOURCE, $env:NEOVAIN_VERSION
        if (-not $source) {
            if (-not ($PSScriptRoot -and (Test-Path -LiteralPath "$PSScriptRoot/neovain/system_install"))) {
                throw "neovain: set NEOVAIN_SOURCE to neovain's git URL or wheel, or run this from a checkout"
            }
            $source = $PSScriptRoot
            if (-not $version) { return $source }
        }
        if ($source -like '*://*.whl') {
            $wheel = Join-Path $scratch $source.Split('/')[-1]
            Invoke-WebRequest -UseBasicParsing -Uri $source -OutFile $wheel -ErrorAction Stop
            return $wheel
        }
        if ($source -like '*.whl') { return Convert-Path -LiteralPath $source -ErrorAction Stop }
        $clone = Join-Path $scratch 'source'
        git clone --quiet -- ($source -replace '^git\+') $clone | Out-Host
        if (-not (Test-Path -LiteralPath $clone)) { throw "neovain: cannot clone $source" }
        if ($version) {
            git -C $clone -c advice.detachedHead=false checkout --quiet $version '--' | Out-Host
            if ($LASTEXITCODE) { throw "neovain: $source has no version $version" }
        }
        return $clone
    }

    $scratch = Join-Path ([IO.Path]::GetTempPath()) ([IO.Path]::GetRandomFileName())
    $null = [IO.Directory]::CreateDirectory($scratch)
    try {
        $python = Find-Python
        $arguments = @(Find-Source $scratch)
        if ($Uninstall) { $arguments += '--uninstall' }
        $start = 'import sys; sys.path.insert(0, sys.argv[1]); ' +
            'from neovain.system_install import main; sys.exit(main(sys.argv[1], sys.argv[2:]))'
        & $python -IBc $start @arguments
        if ($LASTEXITCODE) { throw 'neovain: the installer failed' }
    }
    finally {
        Remove-Item -LiteralPath $scratch -Recurse -Force
    }
}
