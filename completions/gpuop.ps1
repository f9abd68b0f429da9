# PowerShell completion for gpuop.
# Load it with: gpuop completion powershell | Out-String | Invoke-Expression

Register-ArgumentCompleter -Native -CommandName gpuop -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $program, $before = @($commandAst.CommandElements |
        Where-Object { $_.Extent.EndOffset -lt $cursorPosition } |
        ForEach-Object { $_.Extent.Text })
    $mode, $candidates = @(& $program __complete $before ":$wordToComplete" 2>$null)
    foreach ($candidate in $candidates) {
        $text = if ($candidate -match '[ |]') { "'$candidate'" } else { $candidate }
        [System.Management.Automation.CompletionResult]::new($text, $candidate, 'ParameterValue', $candidate)
    }
    if ($mode -eq 'files') {
        [System.Management.Automation.CompletionCompleters]::CompleteFilename($wordToComplete)
    }
}
